summary: Find and run the tools that are not listed
tools:
  discover_tools:
    tier: core
    effect: read
    description: Find more memory tools (undo, history, tasks, graph, admin...) by describing the need.
    arguments:
      query: {like: query}
      tier: {type: string, enum: [core, power, admin]}
      domain: {like: label, advanced: true}
      limit: {like: limit, maximum: 128, advanced: true}
    phrases: [what else can you do, which tools are there]
    example: {query: undo a deletion}

  load_tools:
    tier: core
    effect: read
    description: Get any tool's full schema and an example, with advanced arguments.
    arguments:
      tools: {type: array, items: {like: label}, max_items: 128, required: true, aliases: [names, name, tool]}
    phrases: [which arguments does a tool take, show a tool's schema]
    example: {tools: [memory_restore]}

  call_read_tool:
    tier: core
    effect: read
    description: Run a discovered tool whose effect is read.
    arguments: &call
      name: {like: label, required: true, aliases: [tool, tool_name]}
      arguments: {type: object, aliases: [args, params, input]}
    phrases: [run an unlisted tool that only reads, call a hidden lookup]
    example: {name: stats, arguments: {}}

  call_write_tool:
    tier: core
    effect: destructive
    description: Run any other discovered tool.
    arguments: *call
    phrases: [run an unlisted tool that changes something, call a hidden action]
    example: {name: memory_restore, arguments: {id: MEMORY_ID}}
