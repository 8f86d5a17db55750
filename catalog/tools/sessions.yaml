summary: Stretches of work, and their summaries
tools:
  session_start:
    tier: core
    effect: write
    always_load: true
    operation: cognition.briefing:start_session
    description: Call first in every chat. Returns a briefing of standing rules and recent work.
    arguments:
      topic: {type: string}
      metadata: {like: metadata, advanced: true}
      idle_timeout_secs:
        {type: integer, minimum: 0, maximum: 2592000, advanced: true, description: "Default 14400; 0 for never"}
    phrases: [begin a chat, start working, where did we leave off]
    example: {topic: billing migration}

  session_end:
    tier: core
    effect: write
    operation: sessions.ending:end
    description: End the session, saving a summary for the next.
    arguments:
      summary: {like: content}
      session_id: {like: id}
    phrases: [wrap up, finish for today, leave a handover note]
    example: {session_id: SESSION_ID, summary: Moved invoices to the new schema. Refunds are next.}
