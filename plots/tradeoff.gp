# The worst error against speed.
plot_height = 1.9
key_extra = 0
x_title = speed_title
y_title = 'worst error / length of pair'
load 'style.gp'

stats data using 4:5 name 'SPEED' nooutput
stats data using 2 name 'ERROR' nooutput
eval speed_axis('x', SPEED_min_x, SPEED_max_y)
eval powers_of_ten_y
set yrange [10**floor(log10(ERROR_min * 0.7)):10**ceil(log10(ERROR_max * 1.4))]

plot for [s=1:series_count] data using (of(s, $3)):2 with lines ls s lw 0.6 notitle, \
     for [s=1:series_count] data using (of(s, $3)):2:4:5 with xerrorbars ls s lw 1 ps 1.2 * dot \
         title series[s] at screen key_x(s), key_y(s)
