// The table that the host gives a transform of n real points. Entry k belongs to the angle a = 2 pi k/n.
#pragma once

namespace gs {

struct Root {
  double cosine, sine;
  double tangent;  // tan(pi/4 - a/2), for k <= n/2
};

}  // namespace gs
