summary: Entities, their relations, and links between memories
tools:
  relate:
    tier: core
    effect: write
    operation: graph.relating:relate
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

  unrelate:
    tier: power
    effect: write
    operation: graph.relating:unrelate
    description: End a relation between two entities. It stays as history.
    arguments:
      source: &name {like: label, required: true}
      target: *name
      relation: {like: label}
      until: {like: until, advanced: true, description: When it ended; default now}
    phrases: [she no longer owns that, remove an edge from the graph, disconnect two people or things, that relationship is over]
    example: {source: Alice, relation: owns, target: ENTITY_ID}

  extract:
    tier: power
    effect: read
    operation: graph.extraction:extract
    description: Entities, dates, key phrases, tags and claims in a text. Stores nothing.
    arguments:
      text: {like: content, required: true, aliases: [content]}
    phrases: [which people and companies does this text name, named entity recognition, suggest tags or keywords for a paragraph, pull facts and dates out of a message]
    example: {text: Alice Chen works at Acme Corp and uses Postgres.}

  entity_search:
    tier: power
    effect: read
    operation: graph.lookup:search
    description: Find or list known people, organisations, places and things by name or alias.
    arguments:
      query: {like: label, aliases: [name, q]}
      type: &type {type: string, enum: [person, organisation, place, technology, identifier, date, url, thing], advanced: true}
      limit: {like: limit, advanced: true, description: Default 20}
    groups: [page]
    phrases: [list all the people you know, which companies are mentioned, look up a name or nickname, which technologies come up most]
    example: {query: alice}

  entity_get:
    tier: power
    effect: read
    operation: graph.lookup:get
    description: One entity's relations, aliases, mentions over time and how well it is known.
    arguments:
      name: {like: label, required: true, aliases: [entity]}
    groups: [page]
    phrases: [profile of a person, everything known about one company or project, how often does this name come up, where did she work before]
    example: {name: ENTITY_ID}

  entity_link:
    tier: power
    effect: write
    operation: graph.naming:link
    description: Tie a memory to an entity that its text does not name.
    arguments:
      id: {like: memory_id}
      entity: {like: label, required: true, aliases: [name]}
      type: *type
      remove: {type: boolean, advanced: true, description: Untie them}
    phrases: [this note is about that person, attach a memory to a project, file a note under a name, say who a memory concerns]
    example: {id: MEMORY_ID, entity: billing migration}

  entity_merge:
    tier: power
    effect: write
    operation: graph.naming:merge
    description: Make a name an alias of another entity, joining what is known of both.
    arguments:
      name: {like: label, required: true, aliases: [alias, source]}
      into: {like: label, required: true, aliases: [target]}
      undo: {type: boolean, advanced: true, description: Make it an entity of its own again}
    phrases: [these two names are the same person, add a nickname, combine duplicate entities, also known as]
    example: {name: the invoice move, into: ENTITY_ID}

  graph_auto_relate:
    tier: power
    effect: write
    bulk: true
    operation: graph.cooccurrence:auto_relate
    description: Relate the entities that memories often mention together.
    arguments:
      min_count: {type: integer, minimum: 2, maximum: 1000000, advanced: true, description: Memories in common; default 2}
      dry_run: {like: dry_run}
    phrases: [build the graph automatically, infer connections from co-occurrence, which names appear together, discover hidden relationships]
    example: {dry_run: false}

  memory_link:
    tier: power
    effect: write
    operation: graph.linking:link
    description: Link two memories. supersedes takes the target out of recall; contradicts opens a conflict.
    arguments:
      source_id: &source {like: id, required: true, aliases: [source, from_id]}
      target_id: &target {like: id, required: true, aliases: [target, to_id]}
      relation: {like: label, aliases: &kinds [kind, type, link_type], description: "supports, contradicts, supersedes, derived_from or any name"}
    phrases: [connect two notes, this memory is evidence for that one, cross-reference notes, mark a note as replaced by another]
    example: {source_id: MEMORY_ID, target_id: OTHER_MEMORY_ID, relation: supports}

  memory_unlink:
    tier: power
    effect: write
    operation: graph.linking:unlink
    description: Remove a link between two memories. A superseded one returns.
    arguments:
      source_id: *source
      target_id: *target
      relation: {like: label, aliases: *kinds, advanced: true, description: Default all}
    phrases: [disconnect two notes, remove a cross-reference, these memories are not related, undo a link]
    example: {source_id: LINKED_MEMORY_ID, target_id: MEMORY_ID}

  graph_traverse:
    tier: power
    effect: read
    operation: graph.walking:traverse
    description: Walk the graph outward from an entity name or memory id.
    arguments:
      start: {like: label, required: true, aliases: [entity, id, name]}
      depth: {type: integer, minimum: 1, maximum: 5, aliases: [hops], description: Default 2}
      relation: {like: label, advanced: true, description: Follow only this one}
      direction: {type: string, enum: [both, out, in], advanced: true}
      memories: {type: boolean, advanced: true, description: Follow mentions too; default true from a memory}
      limit: {like: limit, advanced: true, description: Default 50}
    groups: [page]
    phrases: [what is connected to this, explore the neighbours of a person, follow dependencies several hops, what is affected if this service goes down]
    example: {start: ENTITY_ID}

  graph_path:
    tier: power
    effect: read
    operation: graph.walking:path
    description: The shortest chain between two entities or memories.
    arguments:
      source: *name
      target: *name
      max_depth: {type: integer, minimum: 1, maximum: 8, advanced: true, description: Default 4}
    phrases: [how are these two connected, degrees of separation, what links this person to that project, route from one thing to another]
    example: {source: Alice, target: ENTITY_ID}

  knowledge_graph:
    tier: power
    effect: read
    operation: graph.similarity:knowledge_graph
    description: The network of memories similar in meaning to one.
    arguments:
      id: {like: memory_id}
      across_namespaces: {type: boolean}
      depth: {type: integer, minimum: 1, maximum: 3, advanced: true, description: Default 2}
      limit: {like: limit, maximum: 50, advanced: true, description: Default 15}
      min_similarity: {like: share, advanced: true, description: Default 0.4}
    groups: [page]
    phrases: [more notes like this one, map the cluster around a memory, similar notes in other projects, semantic neighbourhood]
    example: {id: MEMORY_ID}

  graph_export:
    tier: power
    effect: read
    operation: graph.export:export
    description: Export the entities and their relations.
    arguments:
      format: {type: string, enum: [json, graphml, mermaid]}
      memories: {type: boolean, advanced: true, description: "Add the memories, with their links and mentions"}
    groups: [page]
    phrases: [draw a diagram of who owns what, dump the graph for Gephi, visualise the relationships, all nodes and edges]
    example: {format: mermaid}
