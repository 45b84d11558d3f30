#include "lowering/BlockShape.h"

#include <gtest/gtest.h>

using wavefold::BlockShape;

static BlockShape shape(const char *Text) { return BlockShape::parse(Text).value(); }

TEST(BlockShape, ReadsWhatItWrites) {
  for (const char *Text : {"256,1,1", "5,7,3,partial", "?,1,1", "64n,?,?", "?,?,?,partial"})
    EXPECT_EQ(shape(Text).str(), Text);
}

TEST(BlockShape, RefusesWhatNoLaunchCanBe) {
  for (const char *Text : {"", "64", "0,1,1", "1025,1,1", "64,32,1", "48n,1,1", "a,b,c", "1,1,1,1"})
    EXPECT_FALSE(BlockShape::parse(Text)) << Text;
}

TEST(BlockShape, KeepsWhatLaunchesHaveInCommon) {
  EXPECT_EQ(shape("256,1,1").commonWith(shape("256,1,1")).str(), "256,1,1");
  EXPECT_EQ(shape("256,1,1").commonWith(shape("192,1,1")).str(), "64n,1,1");
  EXPECT_EQ(shape("64,4,1").commonWith(shape("65,2,1,partial")).str(), "?,?,1,partial");
}

TEST(BlockShape, WavesFollowXOnlyWhereEveryThreadAgrees) {
  for (unsigned WaveSize : {32, 64})
    for (unsigned X = 1; X <= 256; ++X)
      for (unsigned Y = 1; Y <= 4; ++Y) {
        bool Agrees = true;
        for (unsigned Flat = 0; Flat < X * Y; ++Flat)
          Agrees &= Flat % WaveSize == Flat % X % WaveSize;
        BlockShape Shape{{X, Y, 1}, 1, false};
        EXPECT_EQ(Shape.wavesFollowX(WaveSize), Agrees) << Shape.str();
        Shape.MayBePartial = true;
        EXPECT_EQ(Shape.wavesFollowX(WaveSize), Y == 1) << Shape.str();
      }
}
