"""Finding the columns that say whose row it is, where one patient, customer or device has several rows."""

import re
from typing import NamedTuple

import polars as pl

from sapwood.data.files.names import as_words
from sapwood.data.files.values.columns import TypedColumn
from sapwood.data.files.values.identifiers import are_whole, is_identifier_name

_PERSON = (
    "patient|subject|participant|respondent|person|individual|customer|client|user|member|student|employee|speaker"
    "|animal|患者|病人|受试者|被试|受访者|客户|顾客|用户|会员|学生|员工"
)
_OWNER = rf"{_PERSON}|household|family|account|device|machine|家庭|账户|设备|机器"
_NUMBER = "id|no|nr|num|number|code|key|name|编号|编码|代码|号|名|名称|标识"
_OWNER_NAME = re.compile(rf"(.* )?({_OWNER}) ?({_NUMBER})|{_OWNER}|subj|[psu]id|mrn")
_OF_A_PERSON = re.compile(rf"{_PERSON}|姓名|身份证|[学工]号|病[历案]")
_KIND_NAME = re.compile(
    r"(^| )(type|kind|category|cat|class|status|level|grade|reason|source|channel|brand|model|product|item|sku|plan"
    r"|diagnosis|department|dept|job|occupation|region|area|zone|district|city|county|state|province|country|zip"
    r"|postal|postcode|location)( |$|id$)"
    r"|类|型|状态|等级|渠道|品牌|产品|商品|诊断|科室|部门|职业|行业|区|城市|省|县|国家|邮"
)
"""A code for a kind of thing or a place recurs in new rows, and is worth learning from."""
_VAGUE_NAME = re.compile(r"index|no|nr|num|number|row|obs|case|record|serial|key|.*(编码|代码)|")
"""These name counts and categories as often as they name an owner."""
_CODE = r"^[^0-9]{1,12}[0-9]{2,}$"

_FEWEST_OWNERS = 8
_FEWEST_UNNAMED_OWNERS = 20
_MOST_ROWS_OF_AN_UNNAMED_OWNER = 20
_LEAST_SHARE_REPEATED = 0.02
_ROWS_LOOKED_AT_FIRST = 50


class _Repeats(NamedTuple):
    n_rows: int
    n_owners: int


def is_repeated_identifier(column: TypedColumn) -> bool:
    """The name must suggest an owner and the values repeat, or else the values must be laid out as visits are."""
    words = as_words(column.name)
    names_owner = _OWNER_NAME.fullmatch(words) is not None
    if column.problem or column.unit or (_KIND_NAME.search(words) and not names_owner):
        return False

    names_something = names_owner or is_identifier_name(column.name)
    values = column.values
    if values.dtype in (pl.String, pl.Enum):
        are_codes = _are_codes(values.head(_ROWS_LOOKED_AT_FIRST)) and _are_codes(values)
    elif values.dtype.is_numeric() and names_something and are_whole(values):
        are_codes = False
    else:
        return False
    if not names_something and not are_codes:
        return False

    values = values.drop_nulls()
    repeats = _Repeats(values.len(), values.n_unique())
    if repeats.n_owners < _FEWEST_OWNERS or repeats.n_owners > (1 - _LEAST_SHARE_REPEATED) * repeats.n_rows:
        return False
    if names_owner or (names_something and not _VAGUE_NAME.fullmatch(words)):
        return True
    return _are_laid_out_as_visits(values, repeats)


def choose_group(identifiers: dict[int, TypedColumn]) -> int:
    """Prefer a person's identifier to the first, and one that gathers whole groups of it, as a household does."""
    of_people = (position for position, column in identifiers.items() if _OF_A_PERSON.search(as_words(column.name)))
    chosen = next(of_people, next(iter(identifiers)))
    for position, column in identifiers.items():
        inner = identifiers[chosen].values
        n_pairs = pl.DataFrame({"inner": inner, "outer": column.values}).n_unique()
        if n_pairs == inner.n_unique() > column.values.n_unique():
            chosen = position
    return chosen


def _are_codes(values: pl.Series) -> bool:
    """Return whether all are the likes of P017."""
    return values.cast(pl.String).str.contains(_CODE).all()


def _are_laid_out_as_visits(values: pl.Series, repeats: _Repeats) -> bool:
    """Return whether there are many small sets of rows, which either stand together or are all of one size."""
    if repeats.n_owners < _FEWEST_UNNAMED_OWNERS or repeats.n_rows > _MOST_ROWS_OF_AN_UNNAMED_OWNER * repeats.n_owners:
        return False
    stand_together = values.rle().len() == repeats.n_owners
    return stand_together or values.unique_counts().n_unique() == 1
