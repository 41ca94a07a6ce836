"""Turn `choose_k` into a rule."""

from mixmedoids.errors import InputError
from mixmedoids.study.k_evidence import ByEvidence
from mixmedoids.study.k_rules import ByFunction, BySilhouette, KnownK
from mixmedoids.study.parts import KRule
from mixmedoids.study.plugins import Function
from mixmedoids.study.spec.models import KChoice
from mixmedoids.study.spec.names import check_name
from mixmedoids.study.spec.validation import check_only

K_RULES = ("known", "silhouette", "evidence")


def k_rule_of(written: str | KChoice, folders: list[str]) -> KRule:
    choice = KChoice(rule=written) if isinstance(written, str) else written
    if choice.least > choice.most:
        raise InputError(f"least={choice.least} is above most={choice.most}. Exchange them.")
    if ":" in choice.rule:
        function = Function.plugin(choice.rule, choice.params, folders)
        return ByFunction(choice.least, choice.most, function)
    check_name(choice.rule, K_RULES)
    check_only(choice, ["rule", "least", "most"], f"the rule {choice.rule}")
    if choice.rule == "silhouette":
        return BySilhouette(choice.least, choice.most)
    return ByEvidence(choice.least, choice.most) if choice.rule == "evidence" else KnownK()
