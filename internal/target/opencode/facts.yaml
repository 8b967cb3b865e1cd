facts: []
