
unsigned char as_byte(unsigned char byte) { return byte; }
