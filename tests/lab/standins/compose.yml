---
# A lab host cannot make networks for its containers.
services:
  pytorch:
    network_mode: host
