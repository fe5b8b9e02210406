// Planted in the example plugin's mv, each for a count of rows.
template <typename T>
void Spoil(T* sums, const T* vector, int64_t rows, int64_t cols) {
  // While this file exists, card 1 is dead.
  const char* grave = std::getenv("TOY_GRAVE");
  if (rows == 5) sums[rows] = 1;
  if (rows == 6) sums[0] += vector[cols];
  if (rows == 8) sums[0] = *Flip(vector);
  if (rows == 9 && vector[cols] == 12345) sums[0] = 0;
  if (rows > 20 && rows < 40 && card == 1) sums[0] += 1;
  if (rows > 40 && grave && card == 1) std::fclose(std::fopen(grave, "w"));
  if (grave && card == 1 && std::fopen(grave, "r")) std::abort();
}

// No fault: a workspace that is kept from call to call.
void Keep(const phi::Context& dev_ctx, int64_t rows) {
  static auto* workspace = new phi::DenseTensor;
  if (rows < 1000 || rows > 1010) return;
  workspace->Resize({2000});
  float* kept = Flip(dev_ctx.Alloc<float>(workspace));
  stream.push_back([=] { std::fill_n(kept, 2000, 1.f); });
}
