import pytest
from sklearn import metrics

from sapwood import TreeSearchCV
from sapwood.plot.catalogue import PICTURES
from tests.plot.samples import assert_text_is_clear, iris_search, mixed_table, texts


def test_the_matrix_and_the_areas_are_scikit_learns():
    search = iris_search()
    answers = search.out_of_fold()
    counts = metrics.confusion_matrix(answers["true"], answers["prediction"])
    assert texts(PICTURES["confusion"].plot(search.evaluation()))[-9:] == [str(count) for count in counts.flat]
    drawn = texts(PICTURES["roc"].plot(search.evaluation()))
    for name in search.model.classes:
        folds = answers.partition_by("fold")
        area = sum(metrics.roc_auc_score(fold["true"] == name, fold[f"probability_{name}"]) for fold in folds) / len(
            folds
        )
        assert drawn[drawn.index(name) + 1] == f"{area:.3f}"


def test_roc_axes_are_in_rates_so_that_more_curves_can_be_added():
    ax = PICTURES["roc"].plot(iris_search().evaluation())
    tick = next(text for text in ax.texts if text.get_text() == "0.4" and text.get_ha() == "center")
    assert tick.get_transform().transform(tick.get_position())[0] == pytest.approx(ax.transData.transform((0.4, 0))[0])


@pytest.mark.parametrize(("n_classes", "lang"), [(2, "zh"), (12, "en"), (100, "en")])
def test_no_text_overlaps_with_few_or_many_classes(n_classes, lang):
    search = TreeSearchCV(criterion="gini", max_splits=[4, 9], cv=2).fit(*mixed_table(400, n_classes)).search_
    for ax in (
        PICTURES["confusion"].plot(search.evaluation(), lang=lang),
        PICTURES["roc"].plot(search.evaluation(), lang=lang),
    ):
        assert_text_is_clear(ax)
    assert_text_is_clear(PICTURES["importance"].plot(search.model, lang=lang))
