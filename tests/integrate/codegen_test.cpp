#include "equation/evaluator.hpp"
#include "equation/rewrite.hpp"
#include "harness/solve.hpp"
#include "integrate/codegen/spectral_split.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

// The symbol at k = 2, and the orders of the derivatives that the nonlinear terms are under.
std::pair<Values, std::vector<int>> split_of(const std::string& equation) {
  const Problem problem = read_problem(heat_job().with({"equations=" + equation}).document());
  const SpectralSplit split = split_for_spectral({problem.components[0].rate});
  std::pair<Values, std::vector<int>> found;
  for (const Expr part : {split.blocks[0].entries[0].re, split.blocks[0].entries[0].im}) {
    found.first.push_back(*substitute(part, problem.graph->leaf(Op::kWavenumber), part.number(2)).known());
  }
  for (const auto& group : split.nonlinear[0]) found.second.push_back(group.first->n);
  return found;
}

std::vector<std::string> sources_of(const Job& job) {
  const Problem problem = read_problem(job.document());
  const Program program(problem);
  return program.sources(program.plan_for({.vector_bytes = 32}));
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("the linear part is found in any arrangement") {
  CHECK(split_of("2*u_t + u_xxx = (u_xx - u)/a").first == Values{-5, 4});
  CHECK(split_of("u_t = -(u_xx + u - u^3)_xx").first == Values{-12, 0});
  CHECK(split_of("u_t = u*(1 - u)*(u - a)").first == Values{-0.5, 0});
  CHECK(split_of("u_t = ((3 + cos(x))*u_x)_x + t*u").first == Values{-12, 0});
  CHECK(split_of("u_t = u_xx").second.empty());
}

TEST_CASE("a power of the field times its slope is taken as a derivative") {
  CHECK(split_of("u_t = -u*u_x - a*u_x*u^2 + (u^4)_x").second == std::vector{1});
  CHECK(split_of("u_t = u*u_x^2 + u*u_xx + x*u*u_x").second == std::vector{0});
}

TEST_CASE("only coupled fields share a block, and a complex field's is half the size") {
  const auto blocks_of = [](const Names& settings) {
    const Problem problem = read_problem(heat_job().with(settings).document());
    Exprs rates;
    for (const Component& component : problem.components) rates.push_back(component.rate);
    Names found;
    for (const LinearBlock& block : split_for_spectral(rates).blocks)
      found.push_back(fmt::format("{}{}", block.members, block.is_paired() ? " paired" : ""));
    return found;
  };
  CHECK(blocks_of({R"(equations=["u_t = u_xx - u*v^2", "v_t = u*v^2 - v"])", "initial.v=0"}) ==
        Names{"[0]", "[1]"});
  CHECK(blocks_of({"equations=u_tt = u_xx", "initial.u_t=0"}) == Names{"[0, 1]"});
  CHECK(blocks_of({"equations=i*u_t = (a - i)*u + (1 + 2i)*u_xx + i*a*u_xxx - u_xxxx"}) ==
        Names{"[0, 1] paired"});
  CHECK(blocks_of({"equations=u_t = i*u_xx + conj(u)"}) == Names{"[0, 1]"});
}

TEST_CASE("values are data, so other values need no new compile") {
  const Job job = rod_job().with({"equations=u_t = a*u_xx - u_x", "parameters.a=[1, 2]"});
  CHECK(sources_of(job) ==
        sources_of(job.with({"parameters.a=[3, 4, 5]", "time.stop=7", "time.frames=9", "grid.x=[-1, 2]"})));
  CHECK(sources_of(job)[kAdvance] == sources_of(job.with({"measure.e=mean(exp(a)*x*u)"}))[kAdvance]);
}

TEST_CASE("nested reductions between walls are lowered once each") {
  std::string nested = "u";
  for (int depth = 0; depth < 40; ++depth) nested = fmt::format("mean(u_x*{})", nested);
  CHECK(sources_of(rod_job().with({"measure.m=" + nested}))[kObserve].size() < 100000);
}

TEST_CASE("no name of the job reaches the source") {
  for (const std::string& source :
       sources_of(heat_job().with({"equations=FIELD_t = DEFINED*FIELD_xx", R"(initial={"FIELD": "x"})",
                                   "define.DEFINED=a*x", "measure.MEASURED=max(FIELD)"}))) {
    for (const char* name : {"FIELD", "DEFINED", "MEASURED"}) CHECK(source.find(name) == std::string::npos);
  }
}

TEST_SUITE_END();
