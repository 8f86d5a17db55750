tiers: [core, power, admin]
budget: 16500
