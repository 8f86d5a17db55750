summary: Find memories by meaning, words or time
tools:
  recall:
    tier: core
    effect: read
    always_load: true
    operation: recall.searches:recall
    description: >-
      Search memories. Call before answering about the user, past work or earlier decisions.
      weak=true means no good match.
    arguments:
      query: {like: query, required: true}
      limit: {like: limit}
      namespace: {like: namespace, description: Project; * for all}
      since: {description: "ISO date, 7d, yesterday"}
      mode: {type: string, enum: [hybrid, vector, keyword], advanced: true}
      lang: {like: lang, advanced: true}
      explain: {type: boolean, advanced: true, description: Show each signal's share of the score}
    groups: [filters, page]
    phrases: [what do you know about, look up a note, search by meaning, find something I told you]
    example: {query: which port does staging use}

  fulltext_search:
    tier: power
    effect: read
    operation: recall.searches:recall
    fixed: {mode: keyword}
    description: Search by words alone (BM25). A "quoted phrase" must appear.
    arguments:
      query: {like: query, required: true}
      limit: {like: limit}
      lang: {like: lang, advanced: true}
      explain: {type: boolean, advanced: true}
    groups: [filters, page]
    phrases: [find an exact phrase, keyword search, grep the notes for a literal word or error code]
    example: {query: '"port 8443"'}
