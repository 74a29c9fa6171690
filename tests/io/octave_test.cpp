#include "harness/command.hpp"

using namespace gpusolve::testing;

TEST_SUITE_BEGIN("octave");

TEST_CASE("Octave loads a result, with its shapes, values and job") {
  const Workspace space(
      heat_job().with({"equations=u_t = a*u_xx - b*u", R"(parameters={"a": [1, 2, 3], "b": [0, 1]})",
                       "time.frames=5", "measure.energy=mean(u^2)", "description=Rod \u00e0 20\u00b0"}));
  REQUIRE(space.shell("$G job.json").code == 0);
  space.write("look.m", R"(r = load('job.h5');
    disp(mat2str(size(r.u)));
    [a, b] = ndgrid([1 2 3], [0 1]);
    disp(max(max(abs(reshape(r.energy(end, :), r.info.shape') - exp(-2 * (a + b)) / 2))) < 1e-12);
    disp(jsondecode(char(r.info.job)).description);
    disp(r.info.timing.steps == sum(r.runs.steps));)");
  const Ending ending = space.shell("octave-cli --norc --no-history look.m");
  CHECK(ending.out == "[64 5 6]\n1\nRod \u00e0 20\u00b0\n1\n");
  CHECK(ending.error.find("warning") == std::string::npos);
}

TEST_CASE("Octave loads complex fields and the final state") {
  const Workspace space(heat_job().with(
      {"equations=i*u_t = a*u_xx", "parameters.a=[1, 2]", "stop_when=a*t > 1.501", "precision=single"}));
  REQUIRE(space.shell("$G job.json").code == 0);
  space.write("look.m", R"(r = load('job.h5');
    disp(mat2str(size(r.final.u)));
    disp(max(max(abs(r.final.u - sin(r.x) * exp(1i * [1, 1.504])))) < 1e-4);)");
  CHECK(space.shell("octave-cli --norc --no-history look.m").out == "[64 2]\n1\n");
}

TEST_SUITE_END();
