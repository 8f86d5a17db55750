tiers: [core]
budget: 1700
