---
minor_changes:
  - doctor - the collection's own errors end in the id of their rule, such as ``[download_damaged]``. Logs of 0.1.0 are
    still understood.
  - modules - error messages use plainer words. Modules that only serve the roles are labeled ``(internal)``.
  - launcher - ``./run sanity`` runs ``ansible-test sanity``, and needs only a Python package index.
bugfixes:
  - conda_env - accepts specs such as ``numpy!=2.0``, ``numpy~=1.26``, ``conda-forge::numpy`` and ``jpeg=9e``, and versions
    with an epoch. conda runs once for them, and later runs need no network.
  - rocm_pip_requirements, rocm_lock, rocm_error_log - a UTF-32 file is read correctly. A requirement with unreadable
    characters is an error.
  - torch_wheels - pip's proxy, certificate and index settings were ignored for a Windows Python that ends lines with CRLF.
