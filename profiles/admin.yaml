tiers: [core, admin]
budget: 5000
