"""Every number that ranking depends on. docs/recall.md explains the stages that use them."""

from dataclasses import dataclass, field

MODES = ("hybrid", "vector", "keyword")


@dataclass(frozen=True)
class DialogueWeights:
    """Orders the turns of conversations among themselves. Fitted by scripts/fit_dialogue_weights.py."""

    # Closeness in meaning: of the turn to the topic and to the whole query, of the question that the turn answers,
    # and of the turns around it.
    meaning: float = 3.89
    whole_meaning: float = 0.59
    answers: float = 2.78
    follows_up: float = 1.37
    leads_to: float = 0.54
    conversation_meaning: float = 3.26
    # The share of the query's words: in the turn, within two turns of it, and anywhere in its conversation.
    words: float = 0.39
    words_nearby: float = 6.10
    conversation_words: float = 1.93
    # The query names the one who speaks, and the turn is about them.
    speaker: float = 1.93
    of_self: float = 0.50
    # The query names a period, and the turn falls in it, comes soon after it, or speaks of it.
    period: float = 5.11
    after_period: float = 4.24
    speaks_of_period: float = 0.87
    # The turn names a time, and the query asks for one.
    says_when: float = 1.54
    # What sets news apart from chatter, whatever the query.
    names_time: float = 0.33
    names_thing: float = 0.71
    length: float = 0.03
    opens: float = 1.08
    ends_asking: float = -0.52


@dataclass(frozen=True)
class Weights:
    # A score is similarity of meaning, from 0 for unrelated texts to 1 for the same, plus the signals below.
    # BM25, as a share of the query. In a small store any chance word looks rare, so it counts only as far as the
    # words found are most of the query (from the first share to all of it), or are rare in a large store (between
    # these two sums of inverse document frequency).
    words: float = 0.3
    words_from_share: float = 0.5
    words_from_rarity: float = 7.0
    words_full_rarity: float = 20.0
    # Plain BM25 takes over as far as the model cannot read the query or the text.
    words_alone: float = 0.8
    # The query has an identifier, such as PAY-4417 or maxRetryBudget, and so does the text.
    identifier: float = 0.25
    # The same for a name: a word that the query capitalises in mid-sentence.
    name: float = 0.1
    # The memory happened in, or speaks of, a period that the query names.
    period: float = 0.2
    # The most that importance, freshness and feedback move a score, together, in either direction.
    standing: float = 0.05
    bm25_k1: float = 1.2
    bm25_b: float = 0.4
    # Below this best score, nothing fits well.
    weak_below: float = 0.22
    # Without a limit, the list ends where a score falls below this share of the best.
    cut_share: float = 0.75
    # A timeline on a topic keeps what scores this share of the best.
    topic_share: float = 0.45
    dialogue: DialogueWeights = field(default_factory=DialogueWeights)


WEIGHTS = Weights()
