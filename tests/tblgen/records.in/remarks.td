class Idle<int unused>;
dump "two is " # !add(1, 1);
