#!/bin/sh
# List what a lab host holds, by content: for comparing before setup and after uninstall.
# Left out are what any login writes, and the caches, logs and spare copies of dpkg, apt and the account tools.
dpkg-query --show --showformat='package ${Package} ${Version} ${db:Status-Status}\n' | grep -v not-installed
apt-mark showmanual | sed 's/^/manual /'
list() {
    find / /mnt/c -xdev \
        \( -path /run -o -path /tmp -o -path /var/log -o -path /var/lib/wtmpdb -o -name .ansible -o -name .ansible_async \
        -o -name .sudo_as_admin_successful -o -name __pycache__ -o -path /var/lib/sudo \
        -o -path /var/lib/dpkg -o -path /var/lib/apt -o -path /var/cache/apt -o -path /var/cache/debconf \
        -o -path /var/cache/ldconfig -o -path '/etc/*-' \) -prune -o "$@" 2> /dev/null
}
list -printf '%p %y %m %u %g %l\n' | sort -u
list -type f -print0 | xargs -0 cksum | sort -u -k3
