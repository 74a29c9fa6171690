// The table that the host gives a transform. Its first n entries belong to the angles a = 2 pi k/n, where n
// is the number of points, or for a chirp transform the padded length. That one's chirp and filter follow.
#pragma once

namespace gs {

struct Root {
  double cosine, sine;
  double tangent;  // tan(pi/4 - a/2), for k <= n/2
};

}  // namespace gs
