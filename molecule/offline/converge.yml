---
- name: Take the steps
  ansible.builtin.import_playbook: ../shared/steps.yml
  vars:
    lab_steps:
      - stage: collected
        shell: |
          collect() {
            HOME=$PWD/home-$1 play collect -e "rocm_bundle_dir=$1 rocm_ca_file=/run/lab/site/ca.pem" --limit "$2" \
              -e rocm_proxy=http://lab:Pr0xy.s3cret@10.89.7.9:3128
          }
          served() { awk '{ total += $4 } END { print total }' /run/lab/log/requests > "$1.log"; }
          served at_first
          collect single like01
          served after_one
          collect bundle alike
          served after_ten
          collect bundle carried
          echo damage | tee -a bundle/wheels/*/torch-2.14*.whl
          collect bundle alike,carried > repaired.log 2>&1
          collect bundle alike,carried > again.log
          served before_setup
      - {stage: copied, shell: "podman cp bundle carried:/srv/bundle"}
      - {stage: damaged, hosts: carried, shell: "sed -i 1s/arch/ARCH/ /srv/bundle/debs/*/rocm-core_*.deb"}
      - {stage: refused, run: "setup --limit carried", status: 2}
      - {stage: copied_again, shell: "podman cp bundle/debs carried:/srv/bundle/"}
      - stage: first
        shell: |
          python -m http.server --bind 10.89.7.1 --directory bundle 8000 > /dev/null 2>&1 &
          trap "kill $!" EXIT
          play setup --limit alike,carried -e rocm_bundle_sha256=$(sed -n 's/.*rocm_bundle_sha256=//p' again.log)
