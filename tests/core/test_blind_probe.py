import random

from preference.core.probe import FEWEST_PAIRS, ProbePair, blind_probe

WORDS = [f"word{n}" for n in range(60)]


def pairs(count, chosen="{}.", rejected="{}.", **fields):
    rng = random.Random(count)
    return [
        ProbePair(
            chosen.format(" ".join(rng.sample(WORDS, 8))),
            rejected.format(" ".join(rng.sample(WORDS, 8))),
            " ".join(WORDS),
            **({"group": str(n % 10)} | fields),
        )
        for n in range(count)
    ]


def test_even_pairs_score_a_coin_toss_and_name_no_cue():
    probe = blind_probe(pairs(600))
    assert (probe.copy, probe.cues) == (0.5, [])
    assert probe.surface_interval[0] < 0.5 < probe.surface_interval[1]
    assert probe.wording_interval[0] < 0.5 < probe.wording_interval[1]


def test_a_surface_giveaway_is_found_and_named():
    probe = blind_probe(pairs(100, chosen="**{}**."))
    assert probe.surface == 1
    assert ("emphasis", "chosen") in {(cue.name, cue.side) for cue in probe.cues}


def test_a_stock_word_is_found_in_the_defect_that_has_it():
    probe = blind_probe(pairs(100, "{} indeed.", "{} alas.", defect="a") + pairs(300, defect="b"))
    assert probe.defects["a"].wording == 1
    assert probe.defects["b"].wording < 0.6
    assert ("alas", "rejected") in {(cue.name, cue.side) for cue in probe.defects["a"].cues}


def test_a_cue_of_one_source_alone_is_not_learned_from_that_source():
    own_cues = [
        pair for n in range(5) for pair in pairs(40 + n, f"{{}} good{n}.", f"{{}} bad{n}.", group=str(n))
    ]
    assert blind_probe(own_cues).wording < 0.65


def test_one_source_is_still_probed():
    assert blind_probe(pairs(100, rejected="{} alas.", group="only")).wording == 1


def test_the_copy_probe_sees_words_that_the_prompt_lacks():
    assert blind_probe(pairs(50, rejected="{} unheard.")).copy == 1


def test_half_of_a_couple_counts_overall_but_not_against_its_defect():
    refusals = pairs(50, rejected="{} sorry.", defect="refusal", counterweighted=True)
    weights = [ProbePair(p.rejected, p.chosen, p.prompt, p.group, "unsupported", True) for p in refusals]
    probe = blind_probe(refusals + weights)
    assert probe.wording == 0.5
    assert probe.defects["refusal"].wording is None


def test_too_few_pairs_give_no_score():
    probe = blind_probe(pairs(FEWEST_PAIRS - 1))
    assert probe.model_dump(include={"surface", "wording", "copy"}) == dict.fromkeys(
        ("surface", "wording", "copy")
    )
    assert blind_probe([]).pairs == 0
