#!/usr/bin/env bash
# Runs a command as on a machine of its own, with no route to any other. What the command starts, mounts or routes
# ends with it, and so does all that it writes to /run, /var/lib and /var/log.
set -euo pipefail
if (($$ != 1)); then
  exec unshare --pid --fork --kill-child --mount --mount-proc --net --uts --ipc bash "$0" "$@"
fi

# The kubelet, kube-proxy and runc would write the host's kernel settings and cgroups. Only the network's are our own.
mount --bind /proc/sys /proc/sys
mount --bind /proc/sys/net /proc/sys/net
for mount in /proc/sys $(findmnt --submounts --list --noheadings --output TARGET /sys); do
  mount --options remount,bind,ro "$mount"
done

for folder in /run /var/lib /var/log; do
  mount --types tmpfs --options mode=755 tmpfs "$folder"
done

# The kubelet does not start unless it can write these, so it gets plain files in their place.
for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops} kernel/keys/root_max{keys,bytes}; do
  install -D --mode=644 "/proc/sys/$setting" "/run/settings/$setting"
  mount --bind "/run/settings/$setting" "/proc/sys/$setting"
done

# The kubelet and containerd share their mounts with each other. The host gets none: unshare has cut that tie.
mount --make-rshared /

hostname node
ip link set lo up
exec catatonit -- "$@"
