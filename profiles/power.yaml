tiers: [core, power]
budget: 13000
