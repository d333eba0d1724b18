---
major_changes:
  - "``rocm-check --speed`` measures each GPU and names the likely cause of a slow one, and ``rocm-check --stress MINUTES`` tests one under load."
  - "``gfxlab tune`` and the playbook ``tune`` keep the settings that make a GPU faster and pass validation."
minor_changes:
  - "``rocm_driver_apu_memory`` gives an APU more of the machine's memory."
  - The fleet audit's page compares cards in fp16, and its CSV file and metrics have the figures of ``--speed``.
breaking_changes:
  - Setup turns fused attention on where the card needs a variable for it, and off again if it fails validation. The role ``rocm_validate`` makes that
    one change. To keep attention as it was, set ``rocm_experimental_flash_attention=false``.
