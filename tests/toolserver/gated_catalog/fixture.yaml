summary: Tools that some engines lack
features:
  sound: {setting: sound, hint: Set RECALLERY_SOUND=1.}
tools:
  note: &tool {tier: core, effect: read, operation: "none:none", description: A tool., phrases: [a tool], example: {}}
  transcribe: {<<: *tool, tier: power, requires: [sound]}
  recent: {<<: *tool, tier: power}
  discover_tools: {tier: core, effect: read, description: Finds., phrases: [], example: {}, arguments: {query: {like: query}}}
