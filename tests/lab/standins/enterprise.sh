#!/bin/sh
# Make Debian with dnf look like Rocky Linux 9 or Fedora: no apt, the system's own packages in rpm's database, its Python.
set -eu
rm /var/lib/dpkg/status /usr/bin/apt* /usr/bin/dpkg*
printf '[main]\ngpgcheck=1\ninstallonly_limit=3\nclean_requirements_on_remove=True\nbest=True\nskip_if_unavailable=False\n' \
    > /etc/dnf/dnf.conf
rpm --install --nosignature /opt/lab/machine/rpms/*.rpm
if ! grep -q fedora /usr/lib/os-release; then
    mv /usr/bin/python3.13 /usr/libexec/platform-python
    sed -i '1s|.*|#!/usr/libexec/platform-python|' /usr/bin/dnf-3
    ln -s /opt/python3.9/bin/python3.9 /usr/bin/python3.9
    ln -sf python3.9 /usr/bin/python3
fi
# A venv looks for the standard library beside /usr/bin.
ln -s /opt/python3.12/lib/python3.12 /usr/lib/python3.12
# A Python of the system trusts what the system does. conda's looks in the folder where it was made, outside the host.
echo 'import os; os.environ.setdefault("SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt")' \
    > /opt/python3.12/lib/python3.12/site-packages/system-certificates.pth
