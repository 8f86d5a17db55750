summary: Upkeep, and what it notices
tools:
  think:
    tier: core
    effect: write
    operation: cognition.think:think
    description: Run upkeep (expire, merge duplicates) and report. Call after long work.
    arguments:
      steps:
        type: array
        advanced: true
        items: {type: string, enum: [expire, sessions, decay, consolidate, conflicts, relate, patterns, triggers]}
      dry_run: {type: boolean, advanced: true, description: Report without changing anything}
    phrases: [run maintenance, clean up and consolidate the notes, reflect on what is stored]
    example: {}
