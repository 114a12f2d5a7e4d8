// A design whose depths and memories are known.
known_pkg.sv
known.sv
