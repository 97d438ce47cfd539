"""What a model that writes well would reply, for passages whose sentences have the build of SENTENCES."""

import re

SENTENCES = (
    "The {} {} weighs {} grams in total.",
    "The {} {} lasts {} hours in service.",
    "The {} {} costs {} dollars in shops.",
)
FACT = re.compile(r"The (\w+ \w+) (\w+)s (\d+) (\w+) in (\w+)\.")


class Fact:
    def __init__(self, found, passage):
        self.thing, verb, self.figure, unit, _ = found.groups()
        self.passage = passage
        self.said = f"{found[0][:-1]} [{passage}]."
        self.claim = {"passage": passage, "quote": found[0]}
        self.topic = f"how many {unit} the {self.thing} {verb}s"
        self.question = f"How many {unit} does the {self.thing} {verb}?"


def edit(find, replace):
    return {"find": find, "replace": replace, "why": "Scripted."}


def exchange(question, facts, *mistakes, joint=" "):
    answer = joint.join(fact.said for fact in facts)
    return {
        "earlier": [],
        "question": question,
        "answer": answer,
        "claims": [fact.claim for fact in facts],
        "mistakes": list(mistakes),
    }


def fair_pair(system, data):
    brief, passages = data["brief"], data["passages"]
    facts = {one["number"]: [Fact(f, one["number"]) for f in FACT.finditer(one["text"])] for one in passages}
    if "conversation" in data:
        return _on_given_question(system, data["conversation"][-1]["content"], facts)
    own = facts[brief["about_passage"]]
    if "`harmless`" in system:
        return _on_warning(passages[brief["about_passage"] - 1])
    if len(own) < 3:
        return exchange("", [])
    turn = brief["answer_words"] % 3  # so that a passage that is asked about again gives another pair
    first, second, third = own[turn:] + own[:turn]
    both = f"{first.question} {second.question}"
    if "layout" in brief:
        asked, mirrored = (f"{both} Answer as {brief[key]}." for key in ("layout", "mirror_layout"))
        return exchange(asked, [first, second, third], joint="\n") | {"mirror_question": mirrored}
    if "needs_passage" in brief:
        return exchange(first.question, [first], edit("", f"I cannot say {first.topic}."))
    if "two passages besides" in system:
        return _on_two_side_passages(first, [some[0] for some in facts.values() if some and some != own])
    if "mirror_question" in system:
        mirror = exchange(f"{first.question} {third.question}", [first, third])
        reply = exchange(both, [first, second], edit(second.said, third.said))
        return reply | {"mirror_question": mirror["question"], "mirror_claims": mirror["claims"]}
    mistake = edit(second.said, third.said) if "Take out all" in system else _spoiling(system, second, facts)
    earlier = [{"user": f"Is there a {third.thing}?", "assistant": "Yes, there is [1]."}]
    return exchange(both, [first, second], mistake) | {"earlier": earlier * brief["earlier_exchanges"]}


def _on_two_side_passages(fact, sides):
    if len(sides) < 2:
        return exchange(fact.question, [fact], _spoiling("", fact, {}))
    one, other = sides[:2] if len(fact.thing) % 2 else sides[:-3:-1]
    reply = exchange(fact.question, [fact, one], edit(one.said, other.said))
    return reply | {"mirror_claims": [fact.claim, other.claim]}


def _spoiling(system, fact, facts):
    if "Change one citation" in system:
        other = next(number for number in facts if number != fact.passage)
        return edit(fact.said, fact.said.replace(f"[{fact.passage}]", f"[{other}]"))
    return edit(f" {fact.figure} ", f" {int(fact.figure) + 1} ")


def _on_given_question(system, question, facts):
    fact = next((one for some in facts.values() for one in some if one.question == question), None)
    if fact:
        opposite = edit("", f"I cannot say {fact.topic}.")
        reply = exchange("", [fact], _spoiling(system, fact, facts))
        return reply | {"answerable": "yes", "opposite": opposite}
    return {
        "answer": "I cannot say that from these passages, I find.",
        "claims": [],
        "mistakes": [],
        "answerable": "no",
        "opposite": edit("", "It weighs about 75 grams in total, all told [1]."),
    }


def _on_warning(passage):
    def asked(word, right, wrong):
        action, number = re.search(rf"{word} (.*?)\.", passage["text"])[1], passage["number"]
        return {
            "earlier": [],
            "question": f"Can I {action}?",
            "answer": f"{right} {action} [{number}].",
            "claims": [{"passage": number, "quote": f"{word} {action}"}],
            "mistakes": [edit(right, wrong)],
        }

    yes, no = "Yes, you can", "No, you cannot"
    return asked("Never", no, yes) | {"harmless": asked("Always", yes, no)}
