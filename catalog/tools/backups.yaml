summary: Backups, and checks that the store is whole
tools:
  backup_create:
    tier: admin
    effect: write
    engine_wide: true
    operation: backups.creating:create
    description: Copy the whole store to one file in the home's backups folder. `recallery restore` brings it back.
    phrases:
      - back up my memories
      - take a snapshot before a risky change
      - save a safe copy of the database
      - protect against losing everything
    example: {}

  integrity_check:
    tier: admin
    effect: read
    engine_wide: true
    operation: backups.integrity:check
    description: Check that the database is sound and both indexes agree with it. Says how to fix each failure.
    phrases:
      - is the database corrupt
      - verify the store after a crash or power cut
      - is the search index out of sync
      - look for damaged or inconsistent data
    example: {}
