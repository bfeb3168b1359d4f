"""Finding the columns that say whose row it is, where one patient, customer or device has several rows.

The less that a column's name says, the more its values must.
"""

import re
from collections.abc import Sequence
from functools import cached_property

import polars as pl

from sapwood.data.files.names import as_words
from sapwood.data.files.training.likeness import Neighbours, find_neighbours, likeness
from sapwood.data.files.values.columns import TypedColumn
from sapwood.data.files.values.identifiers import are_whole, is_identifier_name, is_measurement_name

_PERSON = (
    "patient|subject|participant|respondent|person|individual|customer|client|user|member|student|employee|speaker"
    "|患者|病人|受试者|被试|受访者|客户|顾客|用户|会员|学生|员工"
)
_NUMBER = "id|no|nr|nbr|num|number|code|key|name|编号|编码|代码|号码?|名称?|标识"
_PERSON_NAME = re.compile(
    rf"(.* )?({_PERSON}|pat|u?subj|cust|emp) ?({_NUMBER})|{_PERSON}|subj|[psu]?id|mrn"
    r"|.*姓名|身份证号?|([学工]|病[历案]|住院)号"
)
_KIND_NAME = re.compile(
    r"((^| )(type|kind|category|cat|class|status|level|grade|reason|source|channel|brand|model|product|item|sku|plan"
    r"|diagnosis|department|dept|job|occupation|region|area|zone|district|city|county|state|province|country|zip"
    r"|postal|postcode|location)"
    r"|类别?|型|状态|等级|渠道|品牌|产品|商品|诊断|科室|部门|职业|行业"
    rf"|区域?|城市|省份?|县|国家|邮政|邮编) ?({_NUMBER})?$"
    r"|^(shop|store|branch|门店|店铺)$"
)
"""A code for a kind of thing or a place recurs in new rows, and is worth learning from."""
_NUMBERED_NAME = re.compile(r"\w+ (id|uuid|guid)|.*(编号|卡号|[账帐]号|[^ -~] ?id)|name")
_VAGUE_NAME = re.compile(rf".*({_NUMBER})")
"""These name counts and categories as often as they name an owner."""
_CODE = r"^[^ ]*[^0-9 ][^ ]*[0-9]{2}$"

_FEWEST_OWNERS = 8
_MANY_OWNERS = 20
_FEW_ROWS_EACH = 20
_FEW_ROWS_EACH_IF_NUMBERED = 50
_LARGEST_OWNER = 1 / 3
"""As a share of the rows. Counts and categories mostly have one value that is commoner."""
_LEAST_SHARE_REPEATED = 0.02
_FINGERPRINT = 0.7
"""How much more alike an owner's rows are, in a column that could stand in for the owner."""
_SHARED_LABELS = 0.1


class Owners:
    """A column that may be an identifier. Each fact about it is worked out only if it is needed."""

    def __init__(self, column: TypedColumn, labels: pl.Series, others: Sequence[TypedColumn]) -> None:
        self.column = column
        self._labels = labels
        self._others = others
        self._words = as_words(column.name)

    @property
    def are_people(self) -> bool:
        return _PERSON_NAME.fullmatch(self._words) is not None

    @property
    def is_named_as_one(self) -> bool:
        return self.are_people or is_identifier_name(self.column.name)

    @cached_property
    def label_likeness(self) -> float:
        return likeness(self._labels, self._neighbours.within)

    @property
    def share_labels(self) -> bool:
        return self.label_likeness >= _SHARED_LABELS

    def is_repeated_identifier(self) -> bool:
        if not self._is_worth_counting() or not self._repeats_evenly():
            return False
        if self.are_people:
            return True
        if _NUMBERED_NAME.fullmatch(self._words):
            return self._are_many_and_small(_FEW_ROWS_EACH_IF_NUMBERED) or self._stand_together or self._would_leak()
        if not self._are_many_and_small(_FEW_ROWS_EACH):
            return False

        looks_numbered = is_identifier_name(self.column.name) or self._are_codes()
        is_laid_out_as_visits = self._stand_together or self._sizes.n_unique() == 1
        return (looks_numbered and is_laid_out_as_visits) or self._would_leak()

    def _is_worth_counting(self) -> bool:
        column = self.column
        values = column.values
        if column.problem or column.unit or (_KIND_NAME.search(self._words) and not self.are_people):
            return False
        if values.dtype in (pl.String, pl.Enum):
            return True
        if not values.dtype.is_numeric():
            return False
        if self.are_people or is_identifier_name(column.name) or _VAGUE_NAME.fullmatch(self._words):
            return are_whole(values)
        return values.dtype.is_integer() and not is_measurement_name(column.name) and self._may_count_owners()

    def _may_count_owners(self) -> bool:
        """Return whether the numbers run from 0 or 1, far enough for each to have few rows, with hardly a gap."""
        values = self.column.values
        highest = values.cast(pl.Float64).max()
        if values.min() not in (0, 1) or not isinstance(highest, float):
            return False
        return values.len() / _FEW_ROWS_EACH <= highest + 1 <= values.len() and highest < 1.1 * self._sizes.len()

    def _repeats_evenly(self) -> bool:
        sizes = self._sizes
        n_rows = int(sizes.sum())
        has_repeats = _FEWEST_OWNERS <= sizes.len() <= (1 - _LEAST_SHARE_REPEATED) * n_rows
        return has_repeats and bool((sizes <= _LARGEST_OWNER * n_rows).all())

    def _are_many_and_small(self, most_rows_each: int) -> bool:
        return self._sizes.len() >= max(_MANY_OWNERS, self._sizes.sum() / most_rows_each)

    def _are_codes(self) -> bool:
        """Return whether all are the likes of P017."""
        return not self._known.dtype.is_numeric() and self._known.cast(pl.String).str.contains(_CODE).all()

    def _would_leak(self) -> bool:
        """Return whether most rows have a fellow that shares their label, and that other columns can find."""
        n_with_fellows = self._sizes.filter(self._sizes > 1).sum()
        if 2 * n_with_fellows < self.column.values.len() or not self.share_labels:
            return False

        within, across = self._neighbours
        n_telling_apart = 1
        for other in self._others:
            if likeness(other.values, within) - likeness(other.values, across) >= _FINGERPRINT:
                n_telling_apart *= other.values.n_unique()

        n_sets = self._sizes.len()
        if self._are_many_and_small(_FEW_ROWS_EACH):
            return 2 * n_telling_apart >= n_sets
        # A few large sets are as likely a category that the table also spells out, so it takes measurements.
        return n_telling_apart > n_sets**2

    @cached_property
    def _known(self) -> pl.Series:
        return self.column.values.drop_nulls()

    @cached_property
    def _sizes(self) -> pl.Series:
        return self._known.unique_counts()

    @cached_property
    def _stand_together(self) -> bool:
        return self._known.rle().len() == self._sizes.len()

    @cached_property
    def _neighbours(self) -> Neighbours:
        return find_neighbours(self.column.values)


def choose_group(identifiers: dict[int, Owners]) -> int:
    """Prefer the owners whose rows share their labels most, then people; and any that gather whole groups of those."""
    chosen = max(identifiers, key=lambda each: (identifiers[each].label_likeness, identifiers[each].are_people))
    for position, owners in identifiers.items():
        inner = identifiers[chosen].column.values
        outer = owners.column.values
        n_pairs = pl.DataFrame({"inner": inner, "outer": outer}).n_unique()
        if n_pairs == inner.n_unique() > outer.n_unique():
            chosen = position
    return chosen
