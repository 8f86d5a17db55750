FEATURES = {"encryption": {"encryption_key": "seven herons wade at dusk"}}
