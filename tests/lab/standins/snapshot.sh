#!/bin/sh
# List every file of a lab host, except what any login or any Ansible run writes.
find / /mnt/c -xdev \
    \( -path /run -o -path /tmp -o -path /var/log -o -path /var/lib/wtmpdb -o -name .ansible \
    -o -name .sudo_as_admin_successful -o -name __pycache__ \) -prune \
    -o -type d -printf '%p %m %u\n' -o -printf '%p %m %u %s %T@\n' 2> /dev/null | sort
