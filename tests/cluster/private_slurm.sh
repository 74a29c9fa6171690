# shellcheck shell=bash
# start_slurm FOLDER GPU_FILE starts a Slurm of one node, for this user and on loopback alone. The GPU need not be real.

daemons=()

stop_slurm() {
  scancel --me --signal=KILL --full 2>/dev/null || true
  scancel --me 2>/dev/null || true
  sleep 1
  kill "${daemons[@]}" 2>/dev/null || true
  wait
}

start_slurm() {
  local site=$1 gpu_file=$2 user port
  user=$(id -un)
  port=$((20000 + $$ % 4000 * 2))
  mkdir "$site"/{state,spool}
  (umask 077 && head -c 128 /dev/urandom >"$site/munge.key")
  export SLURM_CONF=$site/slurm.conf
  echo "NodeName=localhost Name=gpu File=$gpu_file" >"$site/gres.conf"
  # No cgroup is used, but the plugin for version 2 would still ask systemd for one.
  echo CgroupPlugin=cgroup/v1 >"$site/cgroup.conf"
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$site/munge.socket,cred_expire=10
StateSaveLocation=$site/state
SlurmdSpoolDir=$site/spool
SlurmctldPidFile=$site/slurmctld.pid
SlurmdPidFile=$site/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,bf_interval=1
ReturnToService=2
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:1
PartitionName=all Nodes=localhost Default=YES State=UP
END
  munged --foreground --force --socket="$site/munge.socket" --key-file="$site/munge.key" \
    --pid-file="$site/munged.pid" --seed-file="$site/munged.seed" >"$site/munged.log" 2>&1 &
  daemons+=($!)
  await test -S "$site/munge.socket"
  slurmctld -D >"$site/slurmctld.log" 2>&1 &
  daemons+=($!)
  slurmd -D -N localhost >"$site/slurmd.log" 2>&1 &
  daemons+=($!)
  await node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

await() {
  local deadline=$((SECONDS + 300))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "waited in vain for: $*" >&2; return 1; }
    sleep 0.1
  done
}
