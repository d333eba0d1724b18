---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Download what the hosts' plans need into rocm_bundle_dir
    description:
      - Download what the hosts' plans need into rocm_bundle_dir.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_proxy:
        description: An HTTP proxy for all downloads, such as http://name:password@proxy:3128. It is neither logged
          nor stored. By default the connecting user's https_proxy.
        type: str
      rocm_no_proxy:
        description: Hosts and domains to reach without it. By default that user's no_proxy.
        type: list
        elements: str
        default: []
      rocm_ca_file:
        description: A PEM file on the controller with certificates to trust for those downloads, beside the system's.
        type: str
      rocm_bundle_dir:
        description: The folder on the controller that collect fills. By default rocm-bundle in the current folder.
        type: str
