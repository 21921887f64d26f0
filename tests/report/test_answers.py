"""What the studies say on the first screen."""

from ctxproof.studies.qa.glossary import GLOSSARY
from ctxproof.studies.replay import section as replay
from ctxproof.studies.routing import section as routing
from ctxproof.studies.strategy_glossary import OUTPUTS
from support.report import rows_of


def recorded(study, dataset, arm, n=9, **figures):
    return [
        (study, dataset, arm, m, v, v - 0.01, v + 0.02, n, "recorded") for m, v in figures.items()
    ]


def replayed(dataset, arm, net, losses=0, n=9):
    figures = {"cost_saved_share": net + losses / 10, "net_saved_share": net}
    figures |= {"losses_per_session": losses, "unpriced_share": 0, "stand_in_share": 0}
    return recorded("replay", dataset, arm, n, **figures)


def compression(rows, folder):
    (answer,) = replay.section(rows_of(rows, "replay"), folder).answers
    return answer


def test_the_best_net_saving_leads_and_the_best_without_loss_follows(tmp_path):
    answer = compression(replayed("d", "hook", 0) + replayed("d", "mine", 0.29, 1), tmp_path)
    assert answer.finding == "mine saves 29%"
    assert "hook loses nothing and saves 0%" in answer.detail


def test_a_saving_below_zero_is_told_as_a_cost(tmp_path):
    answer = compression(replayed("d", "mine", -0.08, 1), tmp_path)
    assert answer.finding == "mine costs 8.0% more"
    assert answer.detail.startswith("$8.00 on top of every $100 (6.0% to 9.0%, n=9)")


def test_the_users_largest_dataset_answers_and_the_others_are_counted(tmp_path):
    sizes = {"a": 2, "b": 50, "c": 3, "sessions": 99}
    rows = [row for name, n in sizes.items() for row in replayed(name, "hook", 0.1, n=n)]
    answer = compression(rows, tmp_path)
    assert answer.dataset == "b"
    assert "2 more" in answer.small_print[0]


def test_the_router_also_tells_where_it_saves_nothing(tmp_path):
    figures = {"accuracy": 0.5, "total_saved_usd": 1, "total_cost_usd": 9, "calls_avoided": 0.2}
    rows = []
    for name, share in {"long-codex": 0.13, "long-claude-code": 0, "sessions": 0}.items():
        rows += recorded("routing", name, "router", cost_saved_share=share, **figures)
    (answer,) = routing.section(rows_of(rows, "routing"), tmp_path).answers
    assert (
        "wrong calls are not charged. It saves 0% on long-claude-code and sessions" in answer.detail
    )


def test_the_long_outputs_of_every_dataset_are_explained():
    assert GLOSSARY.own(f"{name}-long" for name in OUTPUTS) == []
