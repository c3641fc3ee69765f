import pandas as pd
import pytest

from earmark._support.resources import PROJECT
from earmark.study.report.conclusions import conclusions
from earmark.study.results import read_result


def claims(*rows):
    return pd.DataFrame(rows, columns=["source", "part_of", "verdict"]).assign(central=False)


@pytest.mark.parametrize(
    ("verdicts", "answer"),
    [
        (["reproduced", "same direction", "needs listeners"], "It replicates"),
        (["reproduced", "inconclusive"], "It replicates in part"),
        (["reproduced", "by construction", "by construction"], "It holds mainly where we tuned it to"),
        (["inconclusive", "not reproduced"], "It does not replicate"),
    ],
)
def test_each_publication_is_judged_on_its_own_claims(verdicts, answer):
    own = [(f"Kaya & Elhilali 2014, Table {at}", at, verdict) for at, verdict in enumerate(verdicts)]
    others = [
        ("Rankin, Sussman & Rinzel 2015", 0, "not reproduced"),
        ("Wrigley & Brown 2001", 0, "reproduced"),
    ]
    found = conclusions(claims(*others, *own))
    assert [(each.publication, each.answer, sum(each.tally.values())) for each in found] == [
        ("Kaya & Elhilali 2014", answer, len(verdicts)),
        ("Wrigley & Brown 2001", "It replicates", 1),
        ("Rankin, Sussman & Rinzel 2015", "The oscillators do not match its listeners", 1),
    ]


def test_a_claim_tested_in_several_ways_counts_once_under_its_worst_verdict():
    rows = [("a", "reproduced"), ("a", "not reproduced"), ("a", "by construction"), ("b", "reproduced")]
    [found] = conclusions(claims(*(("Wrigley & Brown 2001", *row) for row in rows)))
    assert {name: count for name, count in found.tally.items() if count} == {
        "reproduced": 1,
        "not reproduced": 1,
    }


def test_the_poster_makes_nine_claims_and_the_other_studies_six():
    found = conclusions(read_result(PROJECT / "config/reference/replication.csv"))
    counts = [sum(each.tally.values()) for each in found[1:]]
    assert (counts[0], sum(counts[1:])) == (9, 6)
