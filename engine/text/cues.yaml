# Regular expressions for the form of a text, as opposed to its subject.

# "Ana: ..." or "[09:14] Ana: ...", as a transcript has it.
speaker: '^(?:\[[^\]\n]{1,40}\]\s*)?(\p{L}[\p{L}\p{N}_.''-]{0,29}(?: \p{Lu}[\p{L}.''-]{0,29}){0,2})(?::\s|：)'
# A question mark that ends the speech, before any bracketed remark.
ends_asking: '[?？]\W*(?:\[[^\]]*\]\s*)?$'
# A capital in mid-sentence, other than the name of someone being greeted.
proper_name: '(?<=\p{Ll} )(?<!\b(?i:hey|hi|hello|thanks|wow|congrats|yeah|bye) )\p{Lu}\p{Ll}'
first_person: '(?i)\b(?:i|me|my|we|our)\b'
# A query that wants a time for its answer.
asks_when: '(?i)^\W*(?:when|how long|since when|(?:[io]n )?(?:what|which) (?:year|month|week|day|date|time))\b'
