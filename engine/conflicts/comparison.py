"""Decides whether two claims contradict: they must differ in one thing, and otherwise speak of the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.conflicts.claims import Claim
from engine.conflicts.quantities import CALENDAR, TEMPORAL
from engine.conflicts.tokens import Token

_PLACES = frozenset({"cities", "countries"})
_RELATIONS = frozenset({"single", "holder"})
_OFTEN_UNSAID = frozenset({"attribute", "single", "holder", "light"})
# How many words one claim may have that the other lacks, without and with a word of change.
_SPARE, _SPARE_IN_A_CHANGE = 2, 4
_MOST_DIFFERING = 4

Tokens = Sequence[Token]


@dataclass(frozen=True)
class Finding:
    kind: str
    older_value: str
    newer_value: str
    succession: bool


@dataclass(frozen=True)
class _Pair:
    old: Claim
    new: Claim
    # The words of each that the other lacks.
    only_old: Tokens
    only_new: Tokens
    shared: Tokens

    @property
    def traits(self) -> frozenset[str]:
        return self.old.traits | self.new.traits

    @property
    def changed(self) -> bool:
        return "change" in self.new.traits


def contradiction(old: Claim, new: Claim) -> Finding | None:
    # Most pairs are far apart, and this is much cheaper than finding out how.
    common = len(old.keys & new.keys)
    if min(len(old.keys), len(new.keys)) - common > _MOST_DIFFERING:
        return None
    only_old, only_new = _lacking(old, new), _lacking(new, old)
    pair = _Pair(old, new, only_old, only_new, [token for token in old.tokens if token not in only_old])
    if "event" in pair.traits and not _timeless(pair):
        return None
    if old.negated != new.negated and (finding := _reversal(pair)):
        return finding
    if old.denial or new.denial or "also" in new.traits or not (only_old and only_new):
        return None
    if old.negated != new.negated and any("polar" in token.traits for token in pair.shared):
        return None
    for kind, was, now in _disputes(pair):
        if _same_matter(pair, kind, was, now):
            return Finding(kind, _quoted(was), _quoted(now), pair.changed)
    return None


def _lacking(claim: Claim, other: Claim) -> list[Token]:
    theirs = [token.quantity for token in other.tokens if token.quantity]
    return [
        token
        for token in claim.tokens
        if (
            not any(token.quantity.comparable(q) and token.quantity.agrees(q) for q in theirs)
            if token.quantity
            else token.key not in other.keys
        )
    ]


def _quoted(tokens: Tokens) -> str:
    return " ".join(dict.fromkeys(token.text for token in tokens))[:60]


def _timeless(pair: _Pair) -> bool:
    """Two reports of the past are usually two events. These are the exceptions."""
    if any("once" in token.traits for token in pair.shared):
        return True
    if any(_is_temporal(token) for token in (*pair.only_old, *pair.only_new)) or "moment" in pair.traits:
        return False
    return pair.old.negated != pair.new.negated and any("polar" in token.traits for token in pair.shared)


def _is_temporal(token: Token) -> bool:
    return token.quantity is not None and token.quantity.dimension in TEMPORAL


def _is_weighty(token: Token) -> bool:
    """Whether a paraphrase would have to keep the word."""
    if token.quantity:
        return token.quantity.dimension != "frequency" and token.in_subject
    return not (token.is_verb or token.traits & _OFTEN_UNSAID)


def _narrows(token: Token, claim: Claim, other: Claim) -> bool:
    """Whether a word that only one claim has makes it a claim about something else."""
    if token.quantity:
        return token.in_subject and token.quantity.dimension != "frequency"
    if "qualifier" in token.traits and not token.is_verb and (token.in_subject or token.after):
        return not ("change" in other.traits and not other.subject and "single" not in token.traits and not token.right)
    if not (token.in_subject and _is_weighty(token)):
        return False
    # The one who acts, whom a passive leaves out.
    acts = "passive" in other.traits - claim.traits and all(word.key not in other.keys for word in claim.subject)
    if acts and other.subject and other.subject[-1].key in claim.keys:
        return False
    if not any(map(_is_weighty, other.subject)):
        # "We" can stand for the app or the team, but not for Alice.
        return token.named and not token.categories and "passive" not in claim.traits and not token.right
    # "The connection pool" can be "the pool", while "the launch party" is not "the launch".
    return token.named or not (token.right or token.after or "change" in claim.traits | other.traits)


def _reversal(pair: _Pair) -> Finding | None:
    """One claim denies the other, with a negation or an opposite."""
    poles = [token for token in pair.shared if "polar" in token.traits]
    opposed = [(a, b) for a in poles for b in pair.new.tokens if a.key == b.key and "reversed" in a.traits ^ b.traits]
    sides = [(pair.old, pair.only_old), (pair.new, pair.only_new)]
    (yes, only_yes), (no, only_no) = sides if pair.new.negated else reversed(sides)
    if not pair.shared or not (opposed or no.denial) or (not opposed and yes.denial) or _roles_swapped(yes, no):
        return None
    if any(_narrows(t, yes, no) and t.in_subject for t in only_yes) or any(_narrows(t, no, yes) for t in only_no):
        return None
    spare_yes = [token for token in only_yes if token.quantity or _is_weighty(token)]
    spare_no = [token for token in only_no if token.quantity or _is_weighty(token)]
    if opposed:
        scoped = any(t.quantity or (t.after and t.after != "by") for t in (*spare_yes, *spare_no))
        if (spare_yes and spare_no) or len(spare_yes + spare_no) > _SPARE or (scoped and not pair.changed):
            return None
        if len(pair.shared) == len(poles) and (spare_yes or spare_no):
            return None
        return Finding("opposite", opposed[0][0].text, opposed[0][1].text, pair.changed)
    if not _denial_covers(pair, no, only_yes, only_no) or len(spare_yes) > _SPARE_IN_A_CHANGE:
        return None
    said = _quoted([token for token in pair.shared if not token.in_subject] or pair.shared)
    values = (said, no.denial) if no is pair.new else (no.denial, said)
    return Finding("negation", *values, pair.changed)


def _denial_covers(pair: _Pair, no: Claim, only_yes: Tokens, only_no: Tokens) -> bool:
    """A denial must be at least as wide as the statement: "no Docker for tests" leaves "we use Docker" standing."""
    ended = "change" in no.traits
    extra = [token for token in only_no if _is_weighty(token) or (token.quantity and not ended)]
    if extra and not (ended and len(extra) == 1 and not extra[0].after and not any(map(_is_weighty, only_yes))):
        return False
    if any(token.quantity for token in only_no) and any(token.quantity for token in only_yes):
        return False
    if "ending" in no.traits:
        # To stop using a thing denies neither what it is like nor what is thought of it.
        yes = pair.old if no is pair.new else pair.new
        describes = "copula" in yes.traits and any(t.key in no.keys for t in yes.subject) and not no.subject
        if (describes and any(map(_is_weighty, only_yes))) or any(token.key == "±like" for token in only_yes):
            return False
        # "Tom left" ends a job, but not everything that was ever said of Tom.
        return any(not t.in_subject for t in no.tokens if t.key in pair.old.keys & pair.new.keys) or not any(
            token.in_subject and token.named and not token.categories for token in pair.shared
        )
    predicate = [token for token in no.tokens if not token.in_subject]
    verbs = [token for token in only_no if token.is_verb and "single" not in token.traits]
    if verbs and (any(token.is_verb for token in only_yes) or not ended or verbs[0].key == "±like"):
        return False
    return any(token not in only_no for token in predicate) or not any(map(_is_weighty, only_yes))


def _roles_swapped(one: Claim, other: Claim) -> bool:
    mine, theirs = {token.key for token in one.subject}, {token.key for token in other.subject}
    if not (mine and theirs) or mine & theirs or (one.traits | other.traits) & {"passive", "copula", "ending"}:
        return False
    return mine <= other.keys and theirs <= one.keys


def _disputes(pair: _Pair) -> Iterator[tuple[str, Tokens, Tokens]]:
    """The ways in which the claims might be giving two values for one thing, the surest first."""
    several = "many" in pair.traits and not (pair.traits & {"single"} or "replace" in pair.new.traits)
    yield from _quantity_disputes(pair, several=several)
    for was in pair.only_old:
        for now in pair.only_new:
            if was.categories & now.categories and not several and _are_values(pair, was, now):
                kind = "relation" if was.categories & _PLACES else "category"
                yield kind, _whole(was, pair.only_old), _whole(now, pair.only_new)
    if outdated := [token for token in pair.only_old if token.key in pair.new.former]:
        fresh = [token for token in pair.only_new if not token.in_subject and _is_weighty(token)]
        if fresh:
            yield "relation", outdated, _whole(fresh[0], pair.only_new)
    if not several:
        yield from _relation_disputes(pair)


def _quantity_disputes(pair: _Pair, *, several: bool) -> Iterator[tuple[str, Tokens, Tokens]]:
    rivals = [
        (was, now)
        for was in pair.only_old
        for now in pair.only_new
        if was.quantity and now.quantity and was.quantity.comparable(now.quantity)
    ]
    if not rivals:
        return
    dimensions = {was.quantity.dimension for was, _ in rivals if was.quantity}
    one_date = dimensions <= CALENDAR
    # Two differences, as in "6pm on Fridays" and "4pm on Sundays", are two facts unless a change is stated.
    if len(rivals) > 1 and not (pair.changed or (one_date and len(rivals) == len(dimensions))):
        return
    was, now = rivals[0]
    if was.in_subject and now.in_subject and ("verbless" not in pair.traits or was.left or not was.after):
        return
    if one_date and "year" in dimensions and any(token.quantity for token in pair.shared if not _is_temporal(token)):
        return
    if several and not pair.changed and (was.left or dimensions & TEMPORAL or not was.right):
        return
    counted = (was.right and was.right not in pair.new.keys, now.right and now.right not in pair.old.keys)
    same_unit = was.quantity and now.quantity and was.quantity.dimension == now.quantity.dimension
    if not dimensions & TEMPORAL and (all(counted) or (any(counted) and not same_unit)):
        return
    kind = "date" if dimensions <= TEMPORAL else "number"
    yield kind, [token for token, _ in rivals], [token for _, token in rivals]


def _are_values(pair: _Pair, was: Token, now: Token) -> bool:
    """Two words that each head a subject are two subjects, except in "X is the ..."."""
    if was.in_subject and now.in_subject:
        defines = {"copula"} <= pair.old.traits & pair.new.traits and bool(pair.traits & _RELATIONS)
        return defines and not (was.right or now.right)
    # In "the London office" and "the Paris office" the word picks out a thing.
    return not (was.right and was.right == now.right and was.after and was.categories & _PLACES and not pair.changed)


def _whole(token: Token, among: Tokens) -> list[Token]:
    """A word with the rest of its name, as in "Honda Civic"."""
    start = end = among.index(token)
    while start and among[start - 1].key == among[start].left and among[start - 1].named:
        start -= 1
    while end + 1 < len(among) and among[end + 1].key == among[end].right:
        if not (among[end + 1].named or among[end + 1].quantity):
            break
        end += 1
    return list(among[start : end + 1])


def _names(tokens: Tokens) -> list[list[Token]]:
    runs = [_whole(token, tokens) for token in tokens if token.named and not token.is_verb]
    return [run for at, run in enumerate(runs) if not at or run != runs[at - 1]]


def _relation_disputes(pair: _Pair) -> Iterator[tuple[str, Tokens, Tokens]]:
    for was in _names(pair.only_old):
        for now in _names(pair.only_new):
            if _same_sort(pair, was[0], now[0]) and _fill_one_role(pair, was[0], now[0]):
                numbers = [token for token in pair.only_old if token.quantity and token.right == was[0].key]
                yield "relation", [*numbers, *was], now
    # Ordinary words are values only where the sentence is nothing but "X is Y".
    was, now = ([t for t in only if not t.in_subject and _is_weighty(t)] for only in (pair.only_old, pair.only_new))
    single = any("single" in token.traits and (token.in_subject or token.is_verb) for token in pair.shared)
    restated = "copula" in pair.old.traits and bool(pair.old.subject) and "replace" in pair.new.traits
    if not (0 < len(was) <= 3 and 0 < len(now) <= 3 and (single or restated)) or not _same_sort(pair, was[0], now[0]):
        return
    defined = "copula" in pair.old.traits and any(
        t.key == "prefer" or not t.right for t in pair.shared if "single" in t.traits
    )
    same_head = bool(was[-1].right) and was[-1].right == now[-1].right
    plain = not (was[0].named or now[0].named) and (same_head if was[0].after else True)
    if not pair.old.subject and len(was) + len(now) > 2:
        return
    if plain and (pair.changed or (defined and pair.traits & {"copula"} and _names_a_choice(pair))):
        yield "relation", was, now


def _names_a_choice(pair: _Pair) -> bool:
    """ "My favourite fruit is" and "the password is" ask for a value, where "my car is" could go on in any way."""
    return any("single" in t.traits and (t.right or t.key in ("password", "name", "usernam")) for t in pair.old.subject)


def _same_sort(pair: _Pair, was: Token, now: Token) -> bool:
    if was.categories and now.categories:
        return bool(was.categories & now.categories) or ("employer" in pair.old.traits & pair.new.traits)
    known = was.categories | now.categories
    if "place" in pair.traits:
        return not known or bool(known & _PLACES)
    return not (known & _PLACES and "employer" in pair.traits)


def _fill_one_role(pair: _Pair, was: Token, now: Token) -> bool:
    shared = frozenset[str]().union(*(token.traits for token in pair.shared))
    sides = ((was, pair.old), (now, pair.new))
    if "holder" in shared or ("holder" in pair.old.traits and "replace" in pair.new.traits and now.after == "to"):
        unique = len(pair.shared) > ("holder" in shared) and "indefinite" not in pair.traits
        return unique and all(
            (
                (name.in_subject and not name.after and not name.right.islower())
                or (name.in_subject and _bare(name, claim))
            )
            or name.after in ("by", "to")
            or ("copula" in claim.traits and not name.after and not name.in_subject)
            for name, claim in sides
        )
    if was.in_subject or now.in_subject:
        # "Pavel is our contact" and "our contact is Pavel" say the same.
        defining = all("copula" in claim.traits or not name.in_subject for name, claim in sides)
        unique = "indefinite" not in pair.traits and not (was.in_subject and now.in_subject and "single" not in shared)
        bare = all(_bare(name, claim) and not name.after for name, claim in sides)
        return defining and unique and bare and any(t.key in pair.new.keys and not t.after for t in pair.old.tokens)
    if "employer" in pair.traits and all(name.after == "at" or "employer" in claim.traits for name, claim in sides):
        return all(_bare(name, claim) for name, claim in sides)
    if "single" in shared:
        return was.after == now.after or not {was.after, now.after} & {"with", "for", "near", "from"}
    if "replace" in pair.new.traits and now.after in ("to", "with", "into", ""):
        return bool(pair.shared) or bool(pair.old.traits & {"place", "employer"}) or was.after == "in"
    if any(token.is_verb for token in (*pair.only_old, *pair.only_new)) and not pair.changed:
        return False
    definite = "indefinite" not in pair.traits and any(t.in_subject and not t.named for t in pair.shared)
    return was.after == now.after and bool(pair.shared) and (pair.changed or definite)


def _bare(name: Token, claim: Claim) -> bool:
    """Whether a name stands for itself, unlike the first word of "Apollo team"."""
    return all(token.named or token.quantity for token in claim.tokens if token.key == name.right)


def _same_matter(pair: _Pair, kind: str, was: Tokens, now: Tokens) -> bool:
    """Whether, apart from the disputed values, the claims are about the same thing."""
    sorts = " ".join(category for token in (*was, *now) for category in token.categories)
    rest_old, rest_new = (
        [t for t in only if t not in value and not (len(t.key) > 3 and t.key[:-1] in sorts and not t.named)]
        for only, value in ((pair.only_old, was), (pair.only_new, now))
    )
    if any(_narrows(t, pair.old, pair.new) for t in rest_old) or any(_narrows(t, pair.new, pair.old) for t in rest_new):
        return False
    spare_old, spare_new = ([token for token in rest if _is_weighty(token)] for rest in (rest_old, rest_new))
    if _ask_different_things(pair, rest_old, rest_new) or _roles_swapped(pair.old, pair.new):
        return False
    anchored = any(not token.quantity for token in pair.shared)
    if not anchored:
        if kind in ("number", "date") or (spare_new and not pair.old.traits & {"place", "employer"}):
            return False
        return len(spare_old) <= (_SPARE if "replace" in pair.new.traits else 0)
    if spare_old and spare_new:
        # A stated change may be worded freely, so long as its subject is the same and nothing else is named.
        same_subject = any(t.in_subject and _is_weighty(t) for t in pair.shared) or len(pair.shared) > 1
        rivals = any(_parallel(a, b, was, now) for a in spare_old for b in spare_new)
        return pair.changed and same_subject and not rivals and len(spare_old + spare_new) <= _SPARE_IN_A_CHANGE
    spare = spare_old or spare_new
    if pair.changed:
        return len(spare) <= _SPARE_IN_A_CHANGE
    if not any(map(_is_weighty, pair.shared)) and spare and not pair.traits & _RELATIONS:
        return False
    timed = kind != "date" and any(_is_temporal(t) and t.after for t in (*rest_old, *rest_new))
    return len(spare) <= _SPARE and not timed and not any(token.after == "for" for token in spare_new)


def _parallel(one: Token, other: Token, was: Tokens, now: Tokens) -> bool:
    """Whether two words hold the same place, as in "read timeout" and "write timeout"."""
    return bool(
        (one.right and one.right == other.right)
        or (one.left and one.left == other.left)
        or (one.in_subject and other.in_subject)
        or (one.named and other.named)
        or (one.after and one.after == other.after)
        or (one.left == was[-1].key and other.left == now[-1].key)
        or (one.right == was[0].key and other.right == now[0].key)
    )


def _ask_different_things(pair: _Pair, rest_old: Tokens, rest_new: Tokens) -> bool:
    """Each may leave out a verb or the name of a property, but they may not have different ones in one place."""
    for one in rest_old:
        for other in rest_new:
            if one.quantity or other.quantity:
                if one.quantity and other.quantity and one.quantity.comparable(other.quantity):
                    return True
            elif one.is_verb and other.is_verb:
                if all(token.traits & {"attribute", "single", "holder", "polar"} for token in (one, other)):
                    return True
                if not pair.changed and sum(map(_is_weighty, pair.shared)) < 2:
                    return True
            elif not (one.is_verb or other.is_verb) and (
                (one.right and one.right == other.right)
                or (one.left and one.left == other.left)
                or (one.in_subject and other.in_subject)
                or (one.after == other.after == "for")
            ):
                return True
    return False
