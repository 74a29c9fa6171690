#!/usr/bin/env bash
# Submits to a real Slurm. One task is killed midway and one meets its time limit, and the merged result must be
# that of one command. $GPUSOLVE names the program. The GPU's tasks are checked whole only where there is a GPU.
set -euo pipefail
PATH=$PATH:/usr/sbin
for tool in munged slurmctld slurmd sbatch h5diff; do
  command -v "$tool" >/dev/null || { echo "skipped: $tool is not installed"; exit 77; }
done
# shellcheck source=tests/cluster/private_slurm.sh
source "$(dirname "$0")/private_slurm.sh"
unset "${!SLURM_@}" "${!SBATCH_@}"

site=$(mktemp -d)
finish() {
  local code=$?
  ((code == 0)) || find "$site" -name '*.log' -exec tail -n 20 {} +
  stop_slurm
  rm -rf "$site"
}
trap finish EXIT
if [[ -e /dev/nvidiactl ]]; then gpus=(/dev/nvidia[0-9]*); else gpus=(); fi
start_slurm "$site" "${gpus[0]:-/dev/zero}"

queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
says() { grep -q -- "$1" "$2" 2>/dev/null; }
same() { h5diff --exclude-path /info/timing --exclude-path /info/device "$@"; }
check() { "$@" || { echo "failed: $*" >&2; exit 1; }; }

# shellcheck disable=SC2016
work=$site/'my $(touch made) 100%a "runs"'
mkdir "$work"
cd "$work"
# One run diverges, so its task ends with 3.
cat >job.json <<'END'
{"equations": "u_t = -u*u_x - u_xx - nu*u_xxxx", "grid": {"points": 64, "x": [0, 30]},
 "initial": {"u": "cos(x*pi/15) + 0.01*randn()"}, "parameters": {"nu": [0.8, 0.9, -1, 1, 1.1, 1.2]},
 "integrator": "spectral", "time": {"stop": 3e5, "step": 0.05, "frames": 5}}
END
"$GPUSOLVE" job.json --device cpu -o whole.h5 --quiet >/dev/null || check test $? = 3

# The tasks are held still once they have begun, so the test does not depend on the machine's speed.
solver_of() { sed -n 's/^process \([0-9]*\) .*/\1/p' job.h5.shards/job.shard-"$1"-of-3.h5.lock/*; }
"$GPUSOLVE" submit job.json --shards 3 --device cpu -- --time=30 | tee submitted
array=$(awk '{print $2; exit}' submitted)
mv job.json elsewhere.json
for shard in 1 2; do
  await test -e "job.h5.shards/job.shard-$shard-of-3.h5"
  kill -STOP "$(solver_of "$shard")"
done
kill -KILL "$(solver_of 1)"

is_warned() { (($(sed -n 's/^ShdPnd:\s*/0x/p' "/proc/$1/status") >> ($(kill -l USR1) - 1) & 1)); }
solver=$(solver_of 2)
scontrol update JobId="${array}_2" TimeLimit=1
await is_warned "$solver"
scontrol update JobId="${array}_2" TimeLimit=30 2>/dev/null || true
kill -CONT "$solver"

await queue_is_empty
check says continuing job.h5.shards/shard-1.log
check says 'stopped by a signal' job.h5.shards/shard-2.log
check says 'and [12] under way' job.h5.shards/shard-2.log
check says '1 diverged' job.h5.shards/merge.log
check same whole.h5 job.h5
check test -z "$(find "$site" -name made)"

# shellcheck disable=SC2016
srun --ntasks=2 sh -c '"$GPUSOLVE" elsewhere.json --set time.stop=100 --device cpu --quiet \
  --shard $((SLURM_PROCID + 1))/$SLURM_NTASKS' >/dev/null || check test $? = 3
check says '6 runs in ranks.h5' <("$GPUSOLVE" merge elsewhere.shard-*.h5 -o ranks.h5)

"$GPUSOLVE" submit elsewhere.json --shards 2 --set time.stop=100 -o gpu.h5 | tee submitted
check says 'gres.gpu:1' <(scontrol show job "$(awk '{print $2; exit}' submitted)")
await queue_is_empty
if ((${#gpus[@]})); then
  "$GPUSOLVE" elsewhere.json --set time.stop=100 --device gpu --quiet >/dev/null || check test $? = 3
  check same elsewhere.h5 gpu.h5
else
  check says 'no usable GPU' gpu.h5.shards/shard-1.log
  check says 'is missing' gpu.h5.shards/merge.log
fi
