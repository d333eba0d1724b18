---
ancestor:
releases: {}
