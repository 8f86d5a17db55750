summary: Upkeep, and what it notices
tools:
  think:
    tier: core
    effect: write
    operation: cognition.think:think
    description: Tidy memory and report. Call after long work.
    arguments:
      steps: {type: array, items: {type: string, enum: [expire, consolidate]}, advanced: true}
      dry_run: {type: boolean, advanced: true, description: Report without changing anything}
    phrases: [run maintenance, clean up and consolidate the notes, reflect on what is stored]
    example: {}
