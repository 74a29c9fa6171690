// Plain HDF5 and MAT v7.3.
#include "harness/input_files.hpp"
#include "io/hdf5.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;
using hdf5::checked;
using hdf5::Id;

namespace {

class Writer : public Id {
 public:
  explicit Writer(const InputFile& file)
      : Id(H5Fcreate(file.path("input").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, hdf5::FileAccess())) {}

  // The lengths are in h5py's order.
  void add(const char* path, const std::vector<hsize_t>& lengths, const Values& values,
           hid_t type = H5T_NATIVE_DOUBLE, hid_t creation = H5P_DEFAULT) const {
    const Id links(H5Pcreate(H5P_LINK_CREATE));
    checked(H5Pset_create_intermediate_group(links, 1));
    const Id space(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
    const Id dataset(H5Dcreate2(*this, path, type, space, links, creation, H5P_DEFAULT));
    const hid_t in_memory = H5Tget_class(type) == H5T_COMPOUND ? type : H5T_NATIVE_DOUBLE;
    if (!values.empty()) checked(H5Dwrite(dataset, in_memory, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  }

  void add_complex(const char* path, const char* first, const char* second) const {
    const Id pair(H5Tcreate(H5T_COMPOUND, 16));
    checked(H5Tinsert(pair, first, 0, H5T_NATIVE_DOUBLE));
    checked(H5Tinsert(pair, second, 8, H5T_NATIVE_DOUBLE));
    add(path, {1}, {1, 2}, pair);
  }

  void mark(const char* path, const char* name, hid_t type, const void* value) const {
    const Id object(H5Oopen(*this, path, H5P_DEFAULT));
    checked(H5Awrite(Id(H5Acreate2(object, name, type, Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT)),
                     type, value));
  }

  void set_class(const char* path, std::string_view name) const {
    const Id type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type, name.size()));
    mark(path, "MATLAB_class", type, name.data());
  }
};

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("HDF5 gives its types, and its axes in the order that the job asks for") {
  const InputFile file;
  {
    const Writer writer(file);
    writer.add("group/u", {2, 3}, {1, 2, 3, 4, 5, 6});
    writer.add("cube", {2, 2, 3}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    writer.add("scalar", {}, {7}, H5T_IEEE_F32BE);
    writer.add("list", {2}, {-1, 2}, H5T_STD_I16BE);
    writer.add_complex("numpy", "r", "i");
    writer.add_complex("swapped", "imag", "real");
    writer.add_complex("record", "x", "y");
    checked(H5Lcreate_soft("/list", writer, "alias", H5P_DEFAULT, H5P_DEFAULT));
  }
  CHECK(file.named("/group/u") == "3 x 2 double [1, 2, 3, 4, 5, 6]");
  CHECK(file.array(R"("name": "group.u")").axes_are_guessed);
  CHECK(!file.array(R"("name": "group.u", "axes": "matlab")").axes_are_guessed);
  CHECK(file.outcome(R"("name": "group/u", "axes": "numpy")") == "2 x 3 double [1, 4, 2, 5, 3, 6]");
  CHECK(file.outcome(R"("name": "cube", "axes": "numpy")") ==
        "2 x 2 x 3 double [0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11]");
  CHECK(file.named("scalar") == "1 x 1 single [7]");
  CHECK(file.named("alias") == "2 x 1 int16 [-1, 2]");
  CHECK(file.named("numpy") == "1 x 1 complex double [1, 2]");
  CHECK(file.named("swapped") == "1 x 1 complex double [2, 1]");
  CHECK_CONTAINS(file.named("record"), "of another type");
  CHECK_CONTAINS(file.named("lost"), "Did you mean 'list'?");
  const std::string whole = file.read("input");
  file.write("input", whole.substr(0, whole.size() - 1));
  CHECK_CONTAINS(file.named("list"), "truncated");
}

TEST_CASE("MAT v7.3 has sparse matrices, and classes that are no numbers") {
  const InputFile file;
  {
    const Writer writer(file);
    writer.add("S/data", {2}, {5, 6});
    writer.add("S/ir", {2}, {2, 0}, H5T_STD_U64LE);
    writer.add("S/jc", {3}, {0, 1, 2}, H5T_STD_U64LE);
    const int rows = 3;
    writer.mark("S", "MATLAB_sparse", H5T_NATIVE_INT, &rows);
    for (const char* name : {"double", "char", "table"}) {
      writer.add(name, {1, 1}, {65});
      writer.set_class(name, name);
    }
  }
  CHECK(file.named("S") == "3 x 2 double [0, 0, 5, 6, 0, 0]");
  CHECK(!file.array(R"("name": "double")").axes_are_guessed);
  CHECK_CONTAINS(file.named("char"), "it is text");
  CHECK_CONTAINS(file.named("table"), "it is a table");
  CHECK_CONTAINS(file.outcome(), "The names there are S, char, double, table.");
}

TEST_CASE("HDF5 that points to other files, or claims what it does not hold, is refused") {
  const InputFile other;
  Writer(other).add("u", {1}, {1});
  CHECK(other.outcome() == "1 x 1 double [1]");
  const InputFile file;
  {
    const Writer writer(file);
    checked(H5Lcreate_external(other.path("input").c_str(), "u", writer, "link", H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Lcreate_soft("/link", writer, "detour", H5P_DEFAULT, H5P_DEFAULT));
    const Id elsewhere(H5Pcreate(H5P_DATASET_CREATE));
    checked(H5Pset_external(elsewhere, other.path("input").c_str(), 0, 8));
    writer.add("outside", {1}, {}, H5T_NATIVE_DOUBLE, elsewhere);
    writer.add("huge", {100000, 100000}, {});
  }
  for (const char* name : {"link", "detour", "outside"}) CHECK_CONTAINS(file.named(name), "not followed");
  CHECK_CONTAINS(file.named("huge"), "claims to be 100000 x 100000");
}

TEST_SUITE_END();
