summary: The separate memories of projects and agents
tools:
  namespace_list:
    tier: admin
    effect: read
    operation: status.counts:list_namespaces
    description: Every namespace, with its counts and size.
    groups: [page]
    phrases: [which projects have memories, list workspaces, storage used per project]
    example: {}
