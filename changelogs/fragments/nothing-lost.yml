---
breaking_changes:
  - >-
    uninstall - with ``rocm_env_name``, ``rocm_env_path`` or ``rocm_windows_env_path`` it now removes that environment
    alone, and an unknown or empty one is an error. If your inventory sets one and you want everything removed, add
    ``-e '{"rocm_env_name": null, "rocm_env_path": null}'``.
  - >-
    rocm_variables - a value with a password in it, such as a proxy's URL, is refused, since it was logged and stored
    where others can read it. Set it in your shell or service, and use ``rocm_proxy`` for setup's own downloads.
  - >-
    In a path on the host, ``$HOME`` and ``$USER`` are those of ``rocm_user``. Other variables and ``~name`` are
    refused; write such a path out in full. A text with commas is now several paths; to keep a comma in a path, give a list.
minor_changes:
  - rocm_uninstall - add the options ``path`` and ``name``.
  - env_switch - the user's files in an environment's folder follow an upgrade or a rollback, or are named.
bugfixes:
  - >-
    Setup, upgrades and uninstall delete only files that the collection can show it made and that nobody has changed.
    Everything else stays or is moved aside, and is named.
  - A file that is too large to edit is refused before it is copied into the record.
security_fixes:
  - The diff of a user's or a system's file shows only the lines that change, without passwords.
