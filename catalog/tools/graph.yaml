summary: Entities, their relations, and links between memories
tools:
  relate:
    tier: core
    effect: write
    operation: graph.edges:relate
    description: Record a relation between two entities, e.g. Alice, owns, billing. recall returns it.
    arguments:
      source: {like: label, required: true}
      relation: {like: label, required: true}
      target: {like: label, required: true}
      weight: {like: share, advanced: true}
      since: {like: time, advanced: true}
      until: {like: until, advanced: true}
    phrases: [connect two people or things, record who owns or works on what, add an edge to the knowledge graph]
    example: {source: Alice, relation: owns, target: billing migration}
