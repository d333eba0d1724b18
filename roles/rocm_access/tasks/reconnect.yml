---
# A file of its own, because this task takes no condition.
- name: Close the connection
  ansible.builtin.meta: reset_connection
