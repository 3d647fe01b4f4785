<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="catch" rng-seed="2388402729" xml-format-version="3" catch2-version="3.16.0">
  <TestCase name="sum" filename="catch.cxx" line="20">
    <BenchmarkResults name="size=64" samples="10" resamples="1000" iterations="385" clockResolution="33.1552" estimatedDuration="331100">
      <!-- All values in nano seconds -->
      <mean value="103.8" lowerBound="96.6332" upperBound="118.355" ci="0.95"/>
      <standardDeviation value="15.6319" lowerBound="0.823467" upperBound="24.0589" ci="0.95"/>
      <outliers variance="0.482776" lowMild="0" lowSevere="0" highMild="0" highSevere="2"/>
    </BenchmarkResults>
    <Section name="vector&lt;int> &amp; &quot;more&quot;" filename="catch.cxx" line="26">
      <BenchmarkResults name="twice" samples="10" resamples="1000" iterations="32" clockResolution="33.1552" estimatedDuration="334400">
        <!-- All values in nano seconds -->
        <mean value="1378.21" lowerBound="1315.18" upperBound="1502.77" ci="0.95"/>
        <standardDeviation value="125.223" lowerBound="17.0765" upperBound="160.021" ci="0.95"/>
        <outliers variance="0.282966" lowMild="0" lowSevere="0" highMild="0" highSevere="2"/>
      </BenchmarkResults>
      <BenchmarkResults name="twice" samples="10" resamples="1000" iterations="1" clockResolution="33.1552" estimatedDuration="4.31872e+07">
        <!-- All values in nano seconds -->
        <mean value="4.19912e+06" lowerBound="4.14966e+06" upperBound="4.28529e+06" ci="0.95"/>
        <standardDeviation value="101530" lowerBound="58273" upperBound="163056" ci="0.95"/>
        <outliers variance="0.09" lowMild="0" lowSevere="0" highMild="1" highSevere="0"/>
      </BenchmarkResults>
      <OverallResults successes="0" failures="0" expectedFailures="0" skipped="false"/>
    </Section>
    <OverallResult success="true" skips="0"/>
  </TestCase>
  <OverallResults successes="0" failures="0" expectedFailures="0" skips="0"/>
  <OverallResultsCases successes="1" failures="0" expectedFailures="0" skips="0"/>
</Catch2TestRun>
