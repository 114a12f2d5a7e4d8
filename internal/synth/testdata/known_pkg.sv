package known_pkg;
  localparam int Stages = 10;
endpackage
